reader: reader.c
	$(CC) reader.c -o reader
