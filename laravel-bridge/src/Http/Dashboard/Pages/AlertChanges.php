<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Format;
use QueenMonitor\Http\Dashboard\PageContext;
use Symfony\Component\HttpFoundation\Response;

/** The forms of the Alerts page. Nothing of a request is kept here, because Laravel keeps a controller with its route. */
final class AlertChanges
{
    public function acknowledge(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $page = $context->address->to('alerts');

        return $form->submit(static function () use ($context, $form, $incidents, $page): array {
            $incidents->acknowledge($context->reports->native, $form->text('id'), $form->author());

            return ['Acknowledged. No more reminders are sent, but its end is.', $page];
        }, $page);
    }

    public function close(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $page = $context->address->to('alerts');

        return $form->submit(static function () use ($context, $form, $incidents, $page): array {
            $incidents->forget($context->reports->native, $form->text('id'));

            return ['Closed. If its cause is found again, a new incident opens.', $page];
        }, $page);
    }

    public function silence(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $page = $context->address->to('alerts');

        return $form->submit(
            static function () use ($context, $form, $incidents, $page): array {
                $silence = $incidents->silence(
                    $context->reports->native,
                    $form->text('kind'),
                    $form->text('queue'),
                    $form->text('class'),
                    $form->text('for'),
                    $form->text('reason'),
                    $form->author(),
                );

                return ['Silenced until ' . Format::time($silence->until, 'D j M, H:i') . '.', $page];
            },
            $page,
            ['kind', 'queue', 'class', 'for', 'reason'],
        );
    }

    public function unsilence(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $page = $context->address->to('alerts');

        return $form->submit(static function () use ($context, $form, $incidents, $page): array {
            $incidents->unsilence($context->reports->native, $form->text('id'));

            return ['The silence has ended.', $page];
        }, $page);
    }
}
