<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Health> */
final readonly class HealthRequest extends Request
{
    public function __construct(
        /** Why the store has just failed to answer. It is then not waited for again. */
        public ?Answers\Diagnosis $storeFault = null,
    ) {}

    public function name(): string
    {
        return 'health';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\Health
    {
        return Answers\Health::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'store_fault' => $this->storeFault,
        ];
    }
}
