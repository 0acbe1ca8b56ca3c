office
## with ID => L-1
