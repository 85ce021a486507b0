-- Ids, SKUs, keys and shoppers are bytes, so that case and trailing spaces tell them apart.

-- +goose Up
CREATE TABLE IF NOT EXISTS activity_state (
    id             INT    NOT NULL PRIMARY KEY,
    revision       BIGINT NOT NULL,
    import_slot_ms BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT INTO activity_state VALUES (1, 0, 0) ON DUPLICATE KEY UPDATE id = id;

CREATE TABLE IF NOT EXISTS sales (
    id              VARBINARY(32)  NOT NULL PRIMARY KEY,
    sku             VARBINARY(256) NOT NULL,
    title           VARCHAR(200)   NOT NULL,
    description     TEXT           NOT NULL,
    image_url       TEXT           NOT NULL,
    attributes      MEDIUMTEXT,
    price           BIGINT         NOT NULL,
    list_price      BIGINT         NOT NULL,
    currency        CHAR(3)        NOT NULL,
    stock           BIGINT         NOT NULL,
    base_stock      BIGINT         NOT NULL,
    shift_version   BIGINT         NOT NULL,
    unit_limit      INT            NOT NULL,
    starts_at_ms    BIGINT         NOT NULL,
    ends_at_ms      BIGINT         NOT NULL,
    hold_seconds    INT            NOT NULL,
    pay_seconds     INT            NOT NULL,
    checkout        VARCHAR(16)    NOT NULL,
    draw_at_ms      BIGINT         NOT NULL,
    draw_seed       VARBINARY(32),
    eligibility     MEDIUMTEXT,
    challenge       BOOLEAN        NOT NULL,
    published       BOOLEAN        NOT NULL,
    paused          BOOLEAN        NOT NULL,
    imported_digest VARBINARY(8192),
    imported_stock  BIGINT         NOT NULL,
    version         BIGINT         NOT NULL,
    revision        BIGINT         NOT NULL,
    updated_at_ms   BIGINT         NOT NULL,
    KEY sales_by_start (starts_at_ms, id),
    KEY sales_by_end (ends_at_ms),
    KEY sales_by_sku (sku, starts_at_ms, id),
    KEY sales_by_revision (revision)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS stock_requests (
    sale_id     VARBINARY(32)  NOT NULL,
    request_key VARBINARY(255) NOT NULL,
    delta       BIGINT         NOT NULL,
    actor       VARCHAR(200)   NOT NULL,
    pending     BOOLEAN        NOT NULL,
    at_ms       BIGINT         NOT NULL,
    PRIMARY KEY (sale_id, request_key),
    KEY stock_requests_by_state (pending, at_ms)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS blocks (
    user_id  VARBINARY(128) NOT NULL PRIMARY KEY,
    blocked  BOOLEAN        NOT NULL,
    reason   VARCHAR(500)   NOT NULL,
    at_ms    BIGINT         NOT NULL,
    revision BIGINT         NOT NULL,
    KEY blocks_by_revision (revision)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS actions (
    id      BIGINT         NOT NULL PRIMARY KEY,
    at_ms   BIGINT         NOT NULL,
    actor   VARBINARY(200) NOT NULL,
    kind    VARCHAR(64)    NOT NULL,
    subject VARBINARY(255) NOT NULL,
    detail  TEXT           NOT NULL,
    KEY actions_by_subject (subject, id),
    KEY actions_by_actor (actor, id),
    KEY actions_by_time (at_ms)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS import_runs (
    id      BIGINT          NOT NULL PRIMARY KEY,
    slot_ms BIGINT          NOT NULL,
    file    VARBINARY(1024) NOT NULL,
    digest  VARBINARY(32),
    at_ms   BIGINT          NOT NULL,
    summary MEDIUMTEXT,
    problem MEDIUMTEXT,
    UNIQUE KEY import_runs_once (slot_ms, file),
    KEY import_runs_by_file (file, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
