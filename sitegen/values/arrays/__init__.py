"""How columns and batches are stored, and quick ways through the common operations.

A quick way may decline, or mark some items as doubtful. Those go to the operation's own function, which alone
says what it means.
"""
