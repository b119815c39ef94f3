"""A rule of no clinical meaning, for testing what is done with any rule's advice."""

from cds.scoring import Advice, Rule, Topic, Urgency


class Says(Rule):
    """It has no criteria, so it gives its finding for every patient."""

    topic = Topic.STABLE_COPD

    def __init__(self, finding, urgency=Urgency.ACT, alert=False):
        self.id = self.name = finding
        self.urgency, self.alert = urgency, alert

    def advise(self, facts):
        return Advice(rule=self, urgency=self.urgency, finding=self.id, action="Act")
