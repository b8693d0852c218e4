"""Long runs, many runs, kills and oversized inputs. Linux only."""
