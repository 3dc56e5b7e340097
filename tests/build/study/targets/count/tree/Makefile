# The build must override this.
CC = false

count: count.o

clean:
	rm -f count count.o
