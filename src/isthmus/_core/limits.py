"""Sizes past which input is refused, or not read. docs/inputs.md and docs/method.md state them."""

ARCHIVE_BYTES = 4 << 30  # a model or lexicon, unpacked
READ_CHARACTERS = 200_000  # of one document, by the default method; the rest is passed over
LABELS = 1_000  # more than this is nearly always a wrong label column
DOCUMENT_SIZE = 20_000_000  # characters of one record, or bytes of one page
WHOLE_SIZE = 500_000_000  # what cannot be streamed: one line, one JSON value, a workbook
CONTAINER_SIZE = 100_000_000  # a mail, an RTF file, the XML of a Word file: parsed in memory
MARKS = 3_000_000  # tags of a page or a Word file, words of RTF, lines of a mail: seconds of work
COLUMNS = 100_000
PDF_PAGES = 10_000
QUERY_SIZE = 2_000  # characters of a search query
REQUEST_BYTES = 32_000_000  # the body of a request to the service or the app
REQUEST_DOCUMENTS = 10_000
UPLOAD_BYTES = 500_000_000  # a file added in the app
SHEET_CELLS = 20_000_000  # of a workbook, from the first to the last cell of each sheet
READER_MEMORY = 1_000_000_000  # bytes, to read one workbook, PDF or file of a statistics program
JSON_DEPTH = 100
# Text compresses 3 to 20 times. Small files are let off, since they cost little whatever they hold.
EXPANSION = 200
EXPANSION_FREE_BYTES = 32_000_000
