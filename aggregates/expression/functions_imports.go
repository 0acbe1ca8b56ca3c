package expression

// importFunctions holds the functions that only translated expressions need.
var importFunctions = map[string]function{}
