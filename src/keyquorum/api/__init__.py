"""The public functions, which join the layers. Import them from `keyquorum`."""
