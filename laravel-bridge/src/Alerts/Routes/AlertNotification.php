<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use BadMethodCallException;
use Illuminate\Notifications\AnonymousNotifiable;
use Illuminate\Notifications\Notification;
use QueenMonitor\Alerts\Alert;

/** An alert for any notification channel. Extend it for a channel that takes neither text nor an array. */
class AlertNotification extends Notification
{
    /** @param list<string> $channels */
    final public function __construct(
        public readonly Alert $alert,
        private readonly array $channels,
    ) {}

    /** @return list<string> */
    public function via(): array
    {
        return $this->channels;
    }

    public function toMail(AnonymousNotifiable $notifiable): AlertMail
    {
        /** @var string|array<array-key, string> $to */
        $to = $notifiable->routeNotificationFor('mail');

        return (new AlertMail($this->alert))->to($to);
    }

    /** @return array<string, mixed> */
    public function toArray(): array
    {
        return [
            'application' => Headline::application(),
            'kind' => $this->alert->kind->value,
            'severity' => $this->alert->severity,
            'subject' => $this->alert->subject,
            'title' => $this->alert->title,
            'detail' => $this->alert->detail,
            'url' => $this->alert->url,
            'incidents' => $this->alert->incidents,
        ];
    }

    /**
     * Each channel asks by a method of its own, such as `toVonage`, and most take a string.
     *
     * @param array<array-key, mixed> $_arguments
     */
    public function __call(string $method, array $_arguments): string
    {
        return str_starts_with($method, 'to')
            ? Headline::of($this->alert) . "\n" . $this->alert->body()
            : throw new BadMethodCallException(static::class . " has no method {$method}.");
    }
}
