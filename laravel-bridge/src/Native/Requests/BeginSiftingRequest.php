<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class BeginSiftingRequest extends Request
{
    public function __construct(
        public JobFilter $filter,
        public ?string $selection = null,
    ) {}

    public function name(): string
    {
        return 'begin_sifting';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): null
    {
        return null;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'filter' => $this->filter,
            'selection' => $this->selection,
        ];
    }
}
