"""What runs on the host: files, records, queues, tables and summaries."""
