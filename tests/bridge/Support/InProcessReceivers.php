<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

use Illuminate\Http\Client\Request;
use Illuminate\Mail\Events\MessageSending;
use Illuminate\Support\Facades\Event;
use Illuminate\Support\Facades\Http;
use RuntimeException;
use Tests\Alerts\Receivers;
use Tests\Support\Testbed;

/** Takes mail and webhooks from Laravel's own mailer and HTTP client, in place of servers. */
final class InProcessReceivers extends Receivers
{
    public function __construct()
    {
        $this->folder = Testbed::folder();
        $this->env = ['MAIL_MAILER' => 'array', ...self::addresses(port: 1)];
    }

    public function listen(): void
    {
        Event::listen(function (MessageSending $event): void {
            $mail = $event->message;
            $this->keep('mail', [
                'to' => array_map(static fn($to) => $to->getAddress(), $mail->getTo()),
                'subject' => $mail->getSubject(),
                'type' => "{$mail->getBody()->getMediaType()}/{$mail->getBody()->getMediaSubtype()}",
                'text' => $mail->getTextBody(),
            ]) || throw new RuntimeException('451 Try again later');
        });
        Http::fake(function (Request $request) {
            $route = str_replace('services', 'slack', explode('/', $request->url())[3]);
            $this->keep("{$route}-requests", array_map(implode(...), $request->headers()));

            return Http::response('ok', $this->keep($route, json_decode($request->body(), true)) ? 200 : 500);
        });
    }

    /** False if that route refuses. */
    private function keep(string $route, array $message): bool
    {
        return (
            !is_file("{$this->folder}/refuse-{$route}")
            && file_put_contents("{$this->folder}/{$route}", json_encode($message) . "\n", FILE_APPEND) > 0
        );
    }
}
