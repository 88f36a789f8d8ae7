<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class FailedOverRequest extends Request
{
    public function __construct(
        public string $connection,
        public ?string $next,
        public bool $nextHoldsJobs,
        public string $exception,
        public string $message,
    ) {}

    public function name(): string
    {
        return 'failed_over';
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
            'connection' => $this->connection,
            'next' => $this->next,
            'next_holds_jobs' => $this->nextHoldsJobs,
            'exception' => $this->exception,
            'message' => $this->message,
        ];
    }
}
