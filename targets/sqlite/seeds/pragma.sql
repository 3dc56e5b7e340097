CREATE TABLE t(a,b);INSERT INTO t VALUES(1,'x'),(2,'y');
PRAGMA table_info(t);PRAGMA integrity_check;
