from sitegen.reading.sheets import read_files
from sitegen.values.choices import NO_CHOICES


def read_sheet(content, file, sheet=None, choices=NO_CHOICES):
    return read_files(file, [(file, content)], sheet, choices).sheet()
