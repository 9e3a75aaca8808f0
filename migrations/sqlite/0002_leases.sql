ALTER TABLE studies ADD COLUMN expired INTEGER NOT NULL DEFAULT 0;
ALTER TABLE studies ADD COLUMN candidates INTEGER NOT NULL DEFAULT 0;
ALTER TABLE studies ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
-- The position of the event that holds today's spec.
ALTER TABLE studies ADD COLUMN revised INTEGER NOT NULL DEFAULT 0;
-- The checksum of the last event, which tells two logs of one length apart.
ALTER TABLE studies ADD COLUMN seal INTEGER NOT NULL DEFAULT 0;

-- One row for each pending trial that has a lease. Times are in microseconds, by the database's clock.
CREATE TABLE leases (
    study INTEGER NOT NULL,
    trial INTEGER NOT NULL,
    length INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (study, trial)
) WITHOUT ROWID;
CREATE INDEX leases_by_expiry ON leases (expires_at);

-- When a server was last able to renew a lease.
CREATE TABLE heartbeat (seen_at INTEGER NOT NULL);
INSERT INTO heartbeat VALUES (0);

CREATE VIEW clock AS SELECT CAST(unixepoch('subsec') * 1e6 AS INTEGER) AS now;
