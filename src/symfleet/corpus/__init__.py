"""What a campaign keeps on disk: a content-addressed store, a journal and AFL-style queues."""
