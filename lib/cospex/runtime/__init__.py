"""What a job needs around it: files, workers, resources, and the guard of users' work."""
