<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\Locks\LockChoice;
use QueenMonitor\Actions\Locks\LockRelease;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Locks\Locks;
use Symfony\Component\HttpFoundation\Response;

final class LockPages
{
    #[Page('locks', tab: 'Locks', under: 'failures')]
    public function list(PageContext $context, Locks $locks): Response
    {
        return $context->attempt('locks', static function (Reports $reports) use ($context, $locks): array {
            $survey = $locks->survey($reports);
            // A lock's name may hold an argument, which only those who may manage are shown.
            $survey = $context->mayManage() ? $survey : $survey->withoutNames();

            return [
                [
                    'isWhole' => $survey->isWhole,
                    'left' => count($survey->left()),
                    'paging' => new Paging($survey->report->locks, 100, $context->address),
                ],
                $survey->jsonSerialize(),
            ];
        });
    }

    /** The preview for all that are left, or for one that is unsure. */
    #[Page('locks/confirm', needsManageGate: true)]
    public function confirm(PageContext $context, Locks $locks, LockRelease $release): Response
    {
        $read = static function (Reports $reports) use ($context, $locks, $release): array {
            $named = LockChoice::parse($context->address->get('id') ?? LockChoice::ALL_LEFT);
            $choice = LockChoice::of($locks->survey($reports), $named, $named);
            $preview = $release->plan($choice)->preview;

            return [
                ['choice' => $choice, 'preview' => $preview],
                ['selected' => $choice->ids(), 'unsure' => $choice->ids('unsure'), 'warnings' => $preview->warnings],
            ];
        };

        return $context->attempt('locks-confirm', $read);
    }

    #[Change('locks/release')]
    public function release(PageContext $context, Form $form, Locks $locks, LockRelease $release): Response
    {
        $page = $context->address->to('locks');

        return $form->submit(static function () use ($context, $form, $locks, $release, $page): array {
            [$reports, $named] = [$context->reports->native, LockChoice::parse($form->text('id'))];
            $choice = LockChoice::of($locks->survey($reports), $named, explode(',', $form->text('accept_risk')));

            return $choice->locks === []
                ? throw new Unavailable('invalid', 'No lock is known to be left behind.')
                : $form->act($reports, $release->plan($choice), $page);
        }, $page);
    }
}
