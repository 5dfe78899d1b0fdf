"""The workspace's schema. Append a step; never edit one that was released.

A file's `user_version` is the number of steps that it has been through.
"""

APPLICATION_ID = int.from_bytes(b"Isth")

# No key cascades to `labels`, so a label goes only by a statement that names that table.
_VERSION_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    """CREATE TABLE documents (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL,
        digest TEXT NOT NULL,
        source TEXT,
        lang TEXT NOT NULL,
        text TEXT NOT NULL,
        UNIQUE (id, digest)
    )""",
    "CREATE INDEX documents_by_digest ON documents (digest)",
    # Random keys and revisions let an index tell this file from any diverged copy of it.
    """CREATE TABLE passages (
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        lang TEXT NOT NULL,
        key INTEGER NOT NULL UNIQUE DEFAULT (random()),
        PRIMARY KEY (document, start)
    ) WITHOUT ROWID""",
    "CREATE TABLE state (revision INTEGER NOT NULL)",
    "INSERT INTO state VALUES (0)",
    """CREATE TRIGGER passage_added AFTER INSERT ON passages
        BEGIN UPDATE state SET revision = random(); END""",
    """CREATE TRIGGER passage_removed AFTER DELETE ON passages
        BEGIN UPDATE state SET revision = random(); END""",
    """CREATE TABLE topics (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE,
        query TEXT NOT NULL,
        queries TEXT NOT NULL,
        top INTEGER NOT NULL
    )""",
    """CREATE TABLE aspects (
        number INTEGER PRIMARY KEY,
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
        name TEXT NOT NULL,
        key TEXT NOT NULL,
        UNIQUE (topic, key)
    )""",
    """CREATE TABLE labels (
        topic INTEGER NOT NULL REFERENCES topics,
        document INTEGER NOT NULL REFERENCES documents,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        aspect INTEGER NOT NULL REFERENCES aspects,
        PRIMARY KEY (document, topic, start, end)
    ) WITHOUT ROWID""",
)

# SQLite cannot alter a key, so those tables are copied. Steps run with foreign keys off.
_VERSION_2 = (
    # `columns` is a JSON object: see store/columns.py.
    """CREATE TABLE new_documents (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL,
        digest TEXT NOT NULL,
        source TEXT,
        lang TEXT NOT NULL,
        columns TEXT,
        text TEXT NOT NULL
    )""",
    """INSERT INTO sqlite_sequence
        SELECT 'new_documents', seq FROM sqlite_sequence WHERE name = 'documents'""",
    "INSERT INTO new_documents SELECT number, id, digest, source, lang, NULL, text FROM documents",
    "DROP TABLE documents",
    "ALTER TABLE new_documents RENAME TO documents",
    "CREATE UNIQUE INDEX documents_by_digest ON documents (digest, id, coalesce(source, ''))",
    "CREATE INDEX documents_by_id ON documents (id)",
    "CREATE INDEX documents_by_source ON documents (source)",
    # A source that was named by hand, or added to a file of version 1, has no row here.
    """CREATE TABLE sources (
        name TEXT PRIMARY KEY,
        location TEXT,
        text_columns TEXT NOT NULL
    ) WITHOUT ROWID""",
    # `id` is random, and small enough for JavaScript. It also seeds the sample.
    "ALTER TABLE topics ADD COLUMN id INTEGER NOT NULL DEFAULT 0",
    "UPDATE topics SET id = random() & 0xFFFFFFFFFFFFF",
    "ALTER TABLE topics ADD COLUMN multi_label INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE topics ADD COLUMN sample_size INTEGER NOT NULL DEFAULT 0",
    # `description` is NULL until a codebook or a person gives one, which may be empty.
    """CREATE TABLE new_aspects (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
        name TEXT NOT NULL,
        key TEXT NOT NULL,
        description TEXT,
        parent TEXT,
        UNIQUE (topic, key)
    )""",
    "INSERT INTO new_aspects SELECT number, topic, name, key, NULL, NULL FROM aspects",
    "DROP TABLE aspects",
    "ALTER TABLE new_aspects RENAME TO aspects",
    """CREATE TABLE parents (
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
        name TEXT NOT NULL,
        description TEXT,
        parent TEXT,
        PRIMARY KEY (topic, name)
    ) WITHOUT ROWID""",
    """CREATE TABLE merges (
        former INTEGER PRIMARY KEY,
        aspect INTEGER NOT NULL REFERENCES aspects ON DELETE CASCADE
    )""",
    """CREATE TABLE new_labels (
        topic INTEGER NOT NULL REFERENCES topics,
        document INTEGER NOT NULL REFERENCES documents,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        aspect INTEGER NOT NULL REFERENCES aspects,
        blind INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (document, topic, start, end, aspect)
    ) WITHOUT ROWID""",
    "INSERT INTO new_labels SELECT topic, document, start, end, aspect, 0 FROM labels",
    "DROP TABLE labels",
    "ALTER TABLE new_labels RENAME TO labels",
    """CREATE TABLE examples (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
        source TEXT NOT NULL,
        lang TEXT,
        text TEXT NOT NULL
    )""",
    """CREATE TABLE example_labels (
        example INTEGER NOT NULL REFERENCES examples ON DELETE CASCADE,
        aspect INTEGER NOT NULL REFERENCES aspects ON DELETE CASCADE,
        PRIMARY KEY (example, aspect)
    ) WITHOUT ROWID""",
)

_VERSION_3 = (
    # A retired document was replaced, and stays for its labels alone. It has no passages.
    "ALTER TABLE documents ADD COLUMN retired INTEGER NOT NULL DEFAULT 0",
    # Each further source that holds a document, with the id and columns that it has there.
    """CREATE TABLE copies (
        source TEXT NOT NULL,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        id TEXT NOT NULL,
        columns TEXT,
        PRIMARY KEY (document, source)
    ) WITHOUT ROWID""",
    "CREATE INDEX copies_by_id ON copies (id)",
    # What was a topic is now its first variable. Renaming the table takes the references along.
    "ALTER TABLE topics RENAME TO variables",
    "ALTER TABLE aspects RENAME COLUMN topic TO variable",
    "ALTER TABLE parents RENAME COLUMN topic TO variable",
    "ALTER TABLE examples RENAME COLUMN topic TO variable",
    # `top` is NULL unless the user set a size.
    """CREATE TABLE topics (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE,
        query TEXT NOT NULL,
        queries TEXT NOT NULL,
        top INTEGER,
        seed INTEGER NOT NULL
    )""",
    """INSERT INTO topics
        SELECT number, name, key, query, queries, nullif(top, 0), id FROM variables""",
    # Format 2 derived a sample from the search, which SQL cannot run: see store/format_2.py.
    """CREATE TABLE format_2_samples (
        variable INTEGER PRIMARY KEY REFERENCES variables ON DELETE CASCADE,
        size INTEGER NOT NULL,
        query TEXT NOT NULL,
        queries TEXT NOT NULL,
        top INTEGER NOT NULL,
        last_document INTEGER NOT NULL,
        offered INTEGER NOT NULL,
        as_tags INTEGER NOT NULL
    )""",
    """INSERT INTO format_2_samples SELECT number, sample_size, query, queries,
        coalesce(nullif(top, 0), iif(query = '' AND queries = '{}', 1000000, 1000)),
        (SELECT coalesce(max(number), 0) FROM documents), (SELECT max(number) FROM aspects),
        multi_label
        FROM variables WHERE sample_size OR number IN (SELECT topic FROM labels WHERE blind)""",
    """CREATE TABLE new_variables (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
        id INTEGER NOT NULL,
        name TEXT NOT NULL,
        multi_label INTEGER NOT NULL DEFAULT 0,
        ordinal INTEGER NOT NULL DEFAULT 0
    )""",
    "INSERT INTO new_variables SELECT number, number, id, '', multi_label, 0 FROM variables",
    "DROP TABLE variables",
    "ALTER TABLE new_variables RENAME TO variables",
    # A place on an ordinal scale, and whether the aspect came with a file of examples.
    "ALTER TABLE aspects ADD COLUMN rank INTEGER",
    "ALTER TABLE aspects ADD COLUMN from_examples INTEGER NOT NULL DEFAULT 0",
    # `coder` names the person or the language model. No aspect stands for "cannot tell".
    """CREATE TABLE new_labels (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        variable INTEGER NOT NULL REFERENCES variables,
        document INTEGER NOT NULL REFERENCES documents,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        author TEXT NOT NULL CHECK (author IN ('person', 'teacher', 'settlement')),
        coder TEXT NOT NULL,
        aspect INTEGER REFERENCES aspects,
        blind INTEGER NOT NULL,
        UNIQUE (document, variable, start, end, author, coder, aspect)
    )""",
    """INSERT INTO new_labels
        SELECT NULL, topic, document, start, end, 'person', '', aspect, blind FROM labels""",
    "DROP TABLE labels",
    "ALTER TABLE new_labels RENAME TO labels",
    # `members` is a JSON list of the passages that each had this `chance` of being drawn.
    """CREATE TABLE strata (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        variable INTEGER NOT NULL REFERENCES variables ON DELETE CASCADE,
        chance REAL NOT NULL,
        members TEXT NOT NULL
    )""",
    # Once a passage has been asked about, `offered` is the number of the newest aspect then.
    """CREATE TABLE draws (
        turn INTEGER PRIMARY KEY AUTOINCREMENT,
        stratum INTEGER NOT NULL REFERENCES strata ON DELETE CASCADE,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        offered INTEGER,
        as_tags INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX draws_by_document ON draws (document)",
    # What can be undone: see store/history.py.
    """CREATE TABLE changes (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        description TEXT NOT NULL
    )""",
    """CREATE TABLE edits (
        number INTEGER PRIMARY KEY,
        change INTEGER NOT NULL,
        name TEXT NOT NULL,
        before TEXT,
        after TEXT
    )""",
)

STEPS: tuple[tuple[str, ...], ...] = (_VERSION_1, _VERSION_2, _VERSION_3)
