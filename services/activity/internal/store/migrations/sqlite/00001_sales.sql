-- +goose Up
CREATE TABLE activity_state (
    id             INTEGER NOT NULL PRIMARY KEY,
    revision       INTEGER NOT NULL,
    import_slot_ms INTEGER NOT NULL
);

INSERT INTO activity_state VALUES (1, 0, 0);

CREATE TABLE sales (
    id              TEXT    NOT NULL PRIMARY KEY,
    sku             TEXT    NOT NULL,
    title           TEXT    NOT NULL,
    description     TEXT    NOT NULL,
    image_url       TEXT    NOT NULL,
    attributes      TEXT,
    price           INTEGER NOT NULL,
    list_price      INTEGER NOT NULL,
    currency        TEXT    NOT NULL,
    stock           INTEGER NOT NULL,
    base_stock      INTEGER NOT NULL,
    shift_version   INTEGER NOT NULL,
    unit_limit      INTEGER NOT NULL,
    starts_at_ms    INTEGER NOT NULL,
    ends_at_ms      INTEGER NOT NULL,
    hold_seconds    INTEGER NOT NULL,
    pay_seconds     INTEGER NOT NULL,
    checkout        TEXT    NOT NULL,
    draw_at_ms      INTEGER NOT NULL,
    draw_seed       BLOB,
    eligibility     TEXT,
    challenge       BOOLEAN NOT NULL,
    published       BOOLEAN NOT NULL,
    paused          BOOLEAN NOT NULL,
    imported_digest BLOB,
    imported_stock  INTEGER NOT NULL,
    version         INTEGER NOT NULL,
    revision        INTEGER NOT NULL,
    updated_at_ms   INTEGER NOT NULL
);
CREATE INDEX sales_by_start ON sales (starts_at_ms, id);
CREATE INDEX sales_by_end ON sales (ends_at_ms);
CREATE INDEX sales_by_sku ON sales (sku, starts_at_ms, id);
CREATE INDEX sales_by_revision ON sales (revision);

CREATE TABLE stock_requests (
    sale_id     TEXT    NOT NULL,
    request_key TEXT    NOT NULL,
    delta       INTEGER NOT NULL,
    actor       TEXT    NOT NULL,
    pending     BOOLEAN NOT NULL,
    at_ms       INTEGER NOT NULL,
    PRIMARY KEY (sale_id, request_key)
);
CREATE INDEX stock_requests_by_state ON stock_requests (pending, at_ms);

CREATE TABLE blocks (
    user_id  TEXT    NOT NULL PRIMARY KEY,
    blocked  BOOLEAN NOT NULL,
    reason   TEXT    NOT NULL,
    at_ms    INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
CREATE INDEX blocks_by_revision ON blocks (revision);

CREATE TABLE actions (
    id      INTEGER NOT NULL PRIMARY KEY,
    at_ms   INTEGER NOT NULL,
    actor   TEXT    NOT NULL,
    kind    TEXT    NOT NULL,
    subject TEXT    NOT NULL,
    detail  TEXT    NOT NULL
);
CREATE INDEX actions_by_subject ON actions (subject, id);
CREATE INDEX actions_by_actor ON actions (actor, id);
CREATE INDEX actions_by_time ON actions (at_ms);

CREATE TABLE import_runs (
    id      INTEGER NOT NULL PRIMARY KEY,
    slot_ms INTEGER NOT NULL,
    file    TEXT    NOT NULL,
    digest  BLOB,
    at_ms   INTEGER NOT NULL,
    summary TEXT,
    problem TEXT
);
CREATE UNIQUE INDEX import_runs_once ON import_runs (slot_ms, file);
CREATE INDEX import_runs_by_file ON import_runs (file, id);
