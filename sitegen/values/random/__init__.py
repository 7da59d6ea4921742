"""Random quantities. Arithmetic on them only records a graph of `nodes`, in which a name is one node.

`solving` finds a node's distribution, by `closed_forms`, `enumeration` and `splitting`. `sampling` draws values of it.
`quantity` is what authors can ask of one.
"""
