CREATE TABLE t(a,b);INSERT INTO t VALUES(1,'x'),(2,'y');
SELECT * FROM t u LEFT JOIN t v ON u.a=v.a+1;
