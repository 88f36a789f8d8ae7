<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What has been chosen so far. */
final readonly class Chosen implements \JsonSerializable
{
    public function __construct(
        public int $jobs,
        /** @var list<ChosenShare> These three have the largest first. */
        public array $classes,
        /** @var list<ChosenShare> */
        public array $batches,
        /** @var list<ChosenShare> Jobs that match and are left, by why. */
        public array $flaws,
        /** There are more classes or batches than are named. */
        public bool $isCut,
        /** Jobs that have later links in their chain, and the sum of those links. */
        public int $chains,
        public int $laterLinks,
        /** @var list<string> Those that it has seen, if the class that was typed is not among them. */
        public array $otherClasses,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobs: $json['jobs'],
            classes: array_map(ChosenShare::from(...), $json['classes']),
            batches: array_map(ChosenShare::from(...), $json['batches']),
            flaws: array_map(ChosenShare::from(...), $json['flaws']),
            isCut: $json['is_cut'],
            chains: $json['chains'],
            laterLinks: $json['later_links'],
            otherClasses: $json['other_classes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'jobs' => $this->jobs,
            'classes' => $this->classes,
            'batches' => $this->batches,
            'flaws' => $this->flaws,
            'is_cut' => $this->isCut,
            'chains' => $this->chains,
            'later_links' => $this->laterLinks,
            'other_classes' => $this->otherClasses,
        ];
    }
}
