<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ClassStates> */
final readonly class ClassStatesRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public Observation $seen,
        public ShownClasses $shown,
    ) {}

    public function name(): string
    {
        return 'class_states';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\ClassStates
    {
        return Answers\ClassStates::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'seen' => $this->seen,
            'shown' => $this->shown,
        ];
    }
}
