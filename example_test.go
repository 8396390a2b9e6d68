package perch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/perch/perch"
)

// results is the folder of a small run. Its odd accounts are on the left.
const results = "cmd/perch/testdata/format1"

func Example() {
	ctx := context.Background()
	fit, err := perch.OpenFit(ctx, results, perch.WithMethod(perch.Quadrature))
	if err != nil {
		log.Fatal(err)
	}
	user, err := fit.Score(ctx, "account1", "@Account3", "a friend")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f, from %.1f to %.1f, on %d follows\n", user.Theta, user.ThetaLo, user.ThetaHi, user.Follows)
	// Output: -0.9, from -2.3 to 0.4, on 2 follows
}

func ExampleFit_ScoreAll() {
	ctx := context.Background()
	fit, err := perch.OpenFit(ctx, results)
	if err != nil {
		log.Fatal(err)
	}
	users, err := fit.ScoreAll(ctx, [][]string{{"account1", "account5"}, {"account2", "account6"}, {"a friend"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, user := range users {
		fmt.Printf("%.0f %s\n", user.Theta, user.Status)
	}
	// Output:
	// -1 ok
	// 1 ok
	// NaN no_fitted_account
}

func ExampleFit_Draw() {
	ctx := context.Background()
	fit, err := perch.OpenFit(ctx, results, perch.WithUserDraws(1000))
	if err != nil {
		log.Fatal(err)
	}
	draws, err := fit.Draw(ctx, "alice", "account1", "account3")
	if err != nil {
		log.Fatal(err)
	}
	left := 0.0
	for _, theta := range draws {
		if theta < 0 {
			left++
		}
	}
	fmt.Printf("left of the middle with probability %.1f\n", left/float64(len(draws)))
	// Output: left of the middle with probability 0.9
}

func ExampleOpenRun() {
	ctx := context.Background()
	run, err := perch.OpenRun(ctx, results)
	if err != nil {
		log.Fatal(err)
	}
	first := run.Accounts[0]
	fmt.Println(first.Account, first.Party, first.Phi)

	left := 0
	for user, err := range run.Users(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		if user.ThetaHi < 0 {
			left++
		}
	}
	fmt.Println(left, "users are clearly on the left")
	// Output:
	// account1 D -1.1212
	// 10 users are clearly on the left
}
