package main

import (
	"slices"

	"soloflow.invalid/soloflow.git/router/internal/model"
)

const (
	rounds = 400
	// trust is how firmly a weight is held to the lexicon's guess, in examples.
	trust = 1.0
)

// fit returns the lexicon with weights learned by multinomial logistic
// regression. Each weight is drawn towards the lexicon's guess, not towards
// zero, so a concept that few examples mention keeps its plain meaning.
// Nothing is random: the same data gives the same model.
func fit(lexicon *model.Model, examples []example) *model.Model {
	m := &model.Model{Concepts: slices.Clone(lexicon.Concepts), Phrases: lexicon.Phrases}
	cues := make([][]model.Cue, len(examples))
	mentions := make([]float64, len(m.Concepts))
	for i, e := range examples {
		cues[i] = m.Read(e.task)
		for _, cue := range cues[i] {
			mentions[cue.Concept] += cue.Strength * cue.Strength
		}
	}
	for range rounds {
		var biasSlope model.Vector
		slopes := make([]model.Vector, len(m.Concepts))
		for i, e := range examples {
			miss := m.Odds(cues[i])
			miss[e.class]--
			for class, amount := range miss {
				biasSlope[class] += amount
				for _, cue := range cues[i] {
					slopes[cue.Concept][class] += amount * cue.Strength
				}
			}
		}
		// Each step is scaled by how often its concept occurs, so rare and common ones settle together.
		for class := range model.Classes {
			m.Bias[class] -= biasSlope[class] / (float64(len(examples)) + trust)
			for c := range m.Concepts {
				weight := &m.Concepts[c].Weights[class]
				drift := *weight - lexicon.Concepts[c].Weights[class]
				*weight -= (slopes[c][class] + trust*drift) / (mentions[c]/2 + trust)
			}
		}
	}
	return m
}
