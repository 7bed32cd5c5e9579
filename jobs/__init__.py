"""What APScheduler runs, and when."""
