CREATE TABLE t(a,b);INSERT INTO t VALUES(1,'x'),(2,'y');
SELECT b,count(*),sum(a) FROM t GROUP BY b HAVING max(a)>0;
