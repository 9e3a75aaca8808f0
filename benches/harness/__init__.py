"""What the benchmark scripts share: the server, the peers, the run loops and the reports."""
