package app

type recallState struct{}
