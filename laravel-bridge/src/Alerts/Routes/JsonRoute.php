<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use QueenMonitor\Alerts\Alert;

/** Posts each alert as JSON, for a program to read. */
final readonly class JsonRoute implements Route
{
    public function __construct(
        private Webhook $webhook,
    ) {}

    public function problem(): ?string
    {
        return $this->webhook->problem();
    }

    public function send(Alert $alert): void
    {
        $this->webhook->post((new AlertNotification($alert, []))->toArray());
    }
}
