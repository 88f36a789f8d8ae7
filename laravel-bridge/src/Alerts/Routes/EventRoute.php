<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Contracts\Events\Dispatcher;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Events\LongWaitDetected;

/** Listeners hear of every incident, one event for each. */
final readonly class EventRoute implements Route
{
    public function __construct(
        private Dispatcher $events,
    ) {}

    public function problem(): ?string
    {
        return null;
    }

    public function send(Alert $alert): void
    {
        $event = $alert->event;
        $this->events->dispatch($event);

        if ($event instanceof LongWaitDetected) {
            LongWaitDetected::standInForOfficialEvent();
            /** @var class-string<LongWaitDetected> $official */
            $official = LongWaitDetected::OFFICIAL_NAME;

            // By name, because an alias's object gives our class as its own.
            $this->events->dispatch($official, [
                new $official(
                    $event->connection,
                    $event->queue,
                    $event->consumerGroup,
                    $event->seconds,
                    $event->threshold,
                ),
            ]);
        }
    }
}
