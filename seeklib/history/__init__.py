"""Who did what when: people, threads, answers and ties."""
