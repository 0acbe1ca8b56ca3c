package main

func Example() {
	main()
	// Output:
	// ana approves the claim of lin
	// paid 25000 cents
}
