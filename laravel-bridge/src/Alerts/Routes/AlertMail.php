<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Mail\Mailable;
use Illuminate\Mail\Mailables\Content;
use Illuminate\Mail\Mailables\Envelope;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Text\PlainText;

/** Has no HTML part, so nothing in a name or a message can become markup. */
final class AlertMail extends Mailable
{
    public function __construct(
        public readonly Alert $alert,
    ) {}

    public function envelope(): Envelope
    {
        return new Envelope(subject: Headline::of($this->alert));
    }

    public function content(): Content
    {
        return new Content(text: 'queen-monitor::mail.alert', with: [
            'title' => PlainText::line($this->alert->title),
            'detail' => $this->alert->body(),
            'sender' => Headline::application() . ' on ' . PlainText::line((string) gethostname()),
        ]);
    }
}
