"""Many cases on many devices: the queue, the device pool, the events and the store."""
