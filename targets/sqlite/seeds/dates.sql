SELECT date('2020-09-13','+1 month'), strftime('%H:%M','now');
