<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Delivery;

use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Answers\Receipt;

/** What became of one message. */
final readonly class Outcome
{
    /** @param ?string $error Null if it was sent. */
    public function __construct(
        public AlertMessage $message,
        public ?string $error,
        public ?int $retryAfterSeconds = null,
    ) {}

    public function receipt(): Receipt
    {
        return Receipt::from([
            ...$this->message->receipt->jsonSerialize(),
            'was_sent' => $this->error === null,
            'retry_after_seconds' => $this->retryAfterSeconds,
        ]);
    }
}
