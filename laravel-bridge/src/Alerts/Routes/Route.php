<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use QueenMonitor\Alerts\Alert;

/** One way of telling. It sends at once, never through a queue, and throws if it could not. */
interface Route
{
    /** What is wrong with its settings, without any secret. */
    public function problem(): ?string;

    public function send(Alert $alert): void;
}
