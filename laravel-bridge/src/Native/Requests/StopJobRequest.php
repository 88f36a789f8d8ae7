<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class StopJobRequest extends Request
{
    public function __construct(
        public StopOrder $order,
        public bool $isWithdrawn,
    ) {}

    public function name(): string
    {
        return 'stop_job';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): null
    {
        return null;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'order' => $this->order,
            'is_withdrawn' => $this->isWithdrawn,
        ];
    }
}
