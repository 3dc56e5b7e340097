SELECT substr(upper('seed'),2), replace('a','a','b'), printf('%5.1f',2), hex(x'0a');
