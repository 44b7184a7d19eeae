-- A message board that tells a bridge what has changed, for SQLite.
-- D_STS: + added, = modified, - deleted. R_STS: 0 ready, 1 being indexed, 2 indexed.
-- To delete a message, set D_STS to '-'. Its row may go once R_STS is 2.

CREATE TABLE message (
    id      INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    body    TEXT NOT NULL,
    changed TEXT NOT NULL DEFAULT (strftime('%Y%m%d%H%M%S')),
    D_STS   CHAR(1) NOT NULL DEFAULT '+',
    R_STS   CHAR(1) NOT NULL DEFAULT '0'
);
CREATE INDEX pending ON message (R_STS);

CREATE TRIGGER modified AFTER UPDATE OF subject, body ON message WHEN new.D_STS != '-' BEGIN
    UPDATE message SET D_STS = '=', R_STS = '0', changed = strftime('%Y%m%d%H%M%S') WHERE id = new.id;
END;

CREATE TRIGGER deleted AFTER UPDATE OF D_STS ON message WHEN new.D_STS = '-' BEGIN
    UPDATE message SET R_STS = '0' WHERE id = new.id;
END;
