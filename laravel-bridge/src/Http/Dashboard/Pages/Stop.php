<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\Running\Stopping;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use Symfony\Component\HttpFoundation\Response;

final class Stop
{
    /** The page's form names the attempt, so it can never stop a later one. */
    #[Page('workers/confirm', needsManageGate: true)]
    public function confirm(PageContext $context, Stopping $stopping): Response
    {
        [$id, $kills] = [
            $context->address->get('id'),
            filter_var($context->address->get('kill'), FILTER_VALIDATE_BOOL),
        ];
        $read = static function (Reports $reports) use ($stopping, $id, $kills): array {
            $run = $stopping->find($reports, (string) $id);
            $preview = $stopping->plan($run, $kills)->preview;

            return [
                ['run' => $run, 'kills' => $kills, 'preview' => $preview],
                [
                    'id' => $run->worker->job?->jobId,
                    'started_us' => $run->startedUs,
                    'notes' => [...$preview->facts, ...$preview->warnings],
                ],
            ];
        };

        return $id === null ? $context->lacks('id') : $context->attempt('stop-confirm', $read);
    }

    #[Change('workers/stop')]
    public function stop(PageContext $context, Form $form, Stopping $stopping): Response
    {
        $id = $context->address->get('id');
        $page = $id === null ? $context->address->to('workers') : $context->address->job($id);

        return $form->submit(static function () use ($context, $form, $stopping, $page): array {
            [$reports, $started] = [$context->reports->native, request()->input('started_us')];
            $run = $stopping->find($reports, $form->text('id'), is_scalar($started) ? (int) $started : null);

            return $form->act($reports, $stopping->plan($run, request()->boolean('kill')), $page);
        }, $page);
    }
}
