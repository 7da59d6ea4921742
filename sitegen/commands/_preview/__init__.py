"""`sitegen serve`. A session hears of saves from the watcher, has the builder work, and hands the server an edition."""
