// Package stored tests that data outlives the process, the backup and the version that wrote it.
//
// testdata has a folder for each release, which make stored-data writes, and in it one for each mode:
//
//	embedded/data/      the data folder
//	servers/dump.sql    the database
//	servers/queue/      the queue's messages, each with its meaning in JSON beside it
//	*/shop.json         the sales, and what the API answered at the time
//
// Once a version is released, its folder never changes.
package stored
