lib{name}.{extension}: {name}.c tt.h
	$(CC) -O2 -Wall -shared -fPIC -o $@ {name}.c
