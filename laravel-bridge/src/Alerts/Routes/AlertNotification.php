<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use ArrayObject;
use BadMethodCallException;
use Illuminate\Notifications\AnonymousNotifiable;
use Illuminate\Notifications\Notification;
use QueenMonitor\Alerts\Alert;

/** An alert for any notification channel. Extend it for a channel that takes neither text nor an array. */
class AlertNotification extends Notification
{
    /** Set at its first use, by `__get()`. */
    public readonly Alert $alert;

    /** @var ArrayObject<int, true> An object, so that it is shared with the clone that Laravel sends. */
    private readonly ArrayObject $uses;

    /** @param list<string> $channels */
    final public function __construct(
        private readonly Alert $unread,
        private readonly array $channels,
    ) {
        unset($this->alert);
        $this->uses = new ArrayObject();
    }

    /** False after a send if the channel returned without a message. */
    final public function wasRead(): bool
    {
        return $this->uses->count() > 0;
    }

    /** @mago-expect analysis:invalid-property-write PHP allows it once, since the constructor has unset it. */
    public function __get(string $name): ?Alert
    {
        if ($name !== 'alert') {
            return null;
        }
        $this->uses->append(true);

        return $this->alert = $this->unread;
    }

    public function __isset(string $name): bool
    {
        return $name === 'alert';
    }

    /** @return array<array-key, mixed> */
    public function __serialize(): array
    {
        // A channel may queue the notification unread, and Laravel's own method passes over what is not set.
        return ['alert' => $this->alert, ...parent::__serialize()];
    }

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
