SELECT json_extract('{"a":[1,2]}','$.a[1]'), json_array(1,'x');
