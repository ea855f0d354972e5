echo hello $1
